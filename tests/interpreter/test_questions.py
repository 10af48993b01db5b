"""What a question shows, and what putting it leaves behind."""

from support.command import movebook


def test_a_secret_let_is_shown_only_when_revealed(write):
    write("""
        roles gm
        move "Bet":
          ask shown: yes/no
          gm secretly chooses 1 as wager:
            - [horse] A horse.
              let runner = "Blue" + "bell"
              > It is {runner}.
          if shown: reveal wager
    """)
    assert "runner: Bluebell" in movebook("run a.rules bet shown=yes").out
    hidden = movebook("run a.rules bet shown=no --explain")
    assert (hidden.code, "Bluebell" in hidden.text) == (0, False)
