"""The panel, the models fitted to it, and how well they predict."""
