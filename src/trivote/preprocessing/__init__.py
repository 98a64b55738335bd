"""Preprocessing that is fitted on training rows and then applies to any one sample alone."""
