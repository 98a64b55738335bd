"""Test the markers against gene sets, offline."""
