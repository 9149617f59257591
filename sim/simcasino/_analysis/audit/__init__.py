"""Are these recorded dice fair?"""
