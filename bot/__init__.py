"""What people talk to: the chat, the command line and the demo."""
