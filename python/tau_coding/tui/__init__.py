"""What extensions need to match the look of the frontend."""
