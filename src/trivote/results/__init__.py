"""From what the stages left behind to the tables that users read."""
