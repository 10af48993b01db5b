"""What an editor asks about rules that are being typed. The answers are plain data, and know no protocol."""
