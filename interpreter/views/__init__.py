"""What people read, as plain data: no view prints, prompts or knows a front end."""
