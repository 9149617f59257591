"""Do simulation and exact mathematics agree?"""
