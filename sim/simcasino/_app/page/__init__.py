"""The widgets. A panel is built once. Its handlers change the state, and it `follow`s the state.

state       the scenario, with what has been found out about it
page        the whole page, and its address
answering   from each change to its answer, by way of the worker
game        choosing a game, and its house rules
betting     the strategy: chips, a name or text
felt        the bets to click on
terms       the sliders
views       what each view adds above its answer
results     the answer
playback    stepping through a session
widgets     what several of those use

Users' text goes only into labels, into the values of props and through Jinja2. It is never given
to `props()` or `classes()`, which parse their text, nor made into JavaScript.
"""
