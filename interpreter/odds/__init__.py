"""Odds, from the same evaluator that plays: exactly, by following every way that the dice can fall, or by sampling."""
