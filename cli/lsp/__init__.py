"""The language server. Only server.py talks to the editor; the other modules answer one kind of question each."""
