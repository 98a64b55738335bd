"""Compiled loops. They take arrays and numbers, and know nothing of studies or settings.

All of them live in this folder because its hash names the compile cache: Numba would
not notice an edit to a kernel that is called from another file.
"""
