"""The live page of `simcasino app`. It asks the public API, and shows what `_report` makes of that.

scenario    all that the user has set, and the address that holds it
fields      the boxes that can be filled in, and what to call an argument on the page
questions   from a scenario to a call of the API, and to the command that does the same
jobs        what the worker does. Only there is a user's game or strategy read
worker      the one process that does it, which can be interrupted or killed
server      the socket, and who may use it
library     what the command hands to the page
page/       the widgets, which NiceGUI draws
"""
