"""The dealer and the lookup again, one session at a time, for numba to compile.

The machine code is the same for every game and strategy, so it is compiled once and kept. A game
and a strategy come in as arrays of numbers, and no user's text ever becomes code.

    these prepare arrays              these are compiled, and mirror
    program   expressions as steps    operations  _model/expr.py
    plan      bets and spots          money       _model/money.py
    records   the arrays' fields      systems     _session/systems.py
    kernels   drive the rest          spots       _session/spots.py and payer.py
    loading   brings in numba         dealer      _session/dealer.py and chooser.py
                                      sessions    DealerKernel, in _play/kernels.py
                                      lookup      LookupKernel

Both dealers give the same chips and, since they add in the same order, the same floats. This one
also runs as plain Python, which for one session is far quicker than numpy. `replay` uses it so.
"""
