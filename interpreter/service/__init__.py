"""All that a front end needs in order to load, play and keep a table, as plain data. It never prints or prompts."""
