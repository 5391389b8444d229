"""What can be said about controllers and their scores."""
