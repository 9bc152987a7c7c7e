"""Which item goes to whom, when a segment enters the verdict, and when to stop."""
