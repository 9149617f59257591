"""Every stated limit, set above real use. docs/limits.md lists them for users."""

FILE_BYTES = 2_000_000
NESTING = 30
YAML_VALUES = 200_000  # with aliases and ranges expanded
EXTENDS = 10

DICE = 200
FACES = 100_000  # on all dice together
WEIGHT = 10**15  # one die's weights, summed as whole numbers
HANDS = 50  # named in a ranking
ORDER_DICE = 8
TOTALS = 1_000_000
COMBINATIONS = 100_000
OUTCOMES = 1_000_000  # rolls that the rules can tell apart
SHARED_OUTCOMES = 100_000  # with more, bets that read different things are compiled apart
REJECTED_ROLLS = 1_000  # for each one kept, where whole rolls are weighted and too many to list
OUTCOME_STEPS = 60_000_000  # cells written while listing them

BETS = 2_000
STATES = 1_000_000  # of one bet
FEW_STATES = 5_000  # a bet with more is compiled apart from the rest, and solved in floats
TABLE_STATES = 5_000
DEPTH = 5_000  # the fewest rolls that reach a state of a bet, where it has more than a few
PRIZES = 2_000  # of a bet whose pays come from an expression
SPOTS = 32  # states of a bet that can stand several times over
GRID_ENTRIES = 50_000_000  # states x outcomes, over the bets that are compiled together
CHAIN_STEPS = 600_000  # operations on fractions in solving one bet
STARTS = 100  # places where a bet can be made, if it is to be solved in floats
FLOAT_STEPS = 3_000_000_000  # on floats, where fractions will not do

EXPRESSION_TERMS = 2_000
KEY_RANGE = 20_000  # values in one range that is the key of a mapping
EXPRESSION_DEPTH = 60
NUMBER = 10**15  # any whole number in an expression
MONEY = 10**15  # chips in one bankroll, stake or prize
HANDLE = 10**18  # chips in one session
ODDS_TERM = 10**9  # numerator or denominator of a pay

ROUNDS = 10**17
SESSIONS = 10**12
SESSION_ROUNDS = 10**12
REBUYS = 1_000
DAYS = 1_000  # of a trip
VISITS = 1_000_000
STRATEGIES = 8
PLAYER_KINDS = 32  # at one table
SEATS = 100  # of one kind
SHIFT_ROUNDS = 100_000
PERIOD = 10**9  # shifts
RUN_PERIOD = 100_000  # shifts, for the worst run of losses
CELLS = 2_500  # of a sweep
COUNTERS = 500
RULES = 500  # of a strategy, with families spelt out
WATCHED = 62  # rules and bets of a strategy, for whether they ever act
OWN_FIGURES = 32  # of one strategy
PAY_TABLES = 26  # side by side, each under a letter
EXAMPLE_ROLLS = 500  # in a worked example of a math sheet
SITUATION_ODDS = 2_500  # pairs of a situation and a prize that can come in it, if they are listed
REPLAY_ROLLS = 200_000
SESSION_CAP = 1_000_000  # rounds at which an unlimited session is cut short
LABOUCHERE_LINE = 4_096
LOOKUP_STATES = 40_000
LOOKUP_ENTRIES = 1_000_000
WIDE_MATRIX_NODES = 80_000
EXACT_SESSION_STATES = 400_000
EXACT_SESSION_STEPS = 3_000_000_000  # transitions x rounds, or work that takes as long
SHORT_SESSION_STEPS = 1_500_000_000  # of those, in stepping through listed states
ASKED_STATES_TIMES = 5  # where exact values are asked for: times as many states,
ASKED_SESSION_STEPS = 300_000_000_000  # and this much work
LONG_RUN_MOVES = 500_000  # states x outcomes, for the cost of endless play
LONG_RUN_DEPTH = 500  # the fewest rounds that reach a state, where counters may grow without end,
LONG_RUN_FINITE_DEPTH = 2_500  # and where there are none
SEAT_STEPS = 1_000_000_000  # for one kind of player through a shift
FIGURE_STEPS = 1_000_000_000  # for all of a strategy's own figures
TAIL_STEPS = 1_000_000_000  # for the digits of one small chance
ASKED_TAIL_STEPS = 20_000_000_000
EXACT_NUMBERS = 250_000_000  # held at once for a long session

BEST_BANKROLLS = 10_000  # from nothing to where best play leaves, in its units
BEST_DECISIONS = 1_000
BEST_STEPS = 30_000_000_000  # bankrolls x stakes x odds x outcomes, over all passes
BEST_NETS = 10_000_000  # stakes x odds x outcomes, held at once

WHOLE_LOG_BYTES = 100_000_000  # of a workbook or a JSON file; other logs are streamed
SHEET_CELLS = 20_000_000  # from A1 to the last row and column of a sheet
LOG_COLUMNS = 1_000  # that are looked at, in choosing a layout
LOG_ROWS = 300  # and rows
GROUPS = 5_000  # of an audit
COUNT_ROWS = 200_000  # in a table of counts

PINS = 4  # strategies that the page compares
PAGE_LOG_BYTES = 200_000_000  # of a log that is dropped on it
PAGE_ADDRESS = 900_000  # characters, which must fit one message from the browser
PAGE_PASTE = 200_000  # characters, likewise
PAGE_BETS = 300  # that it shows at once
PAGE_ROUNDS = 10_000  # of a session that it steps through
