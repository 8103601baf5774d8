"""What is known about a text: its parse, senses, structures and vectors."""
