"""What would these rolls have paid?"""
