"""How do sessions of a strategy end?"""
