"""Every key of the file formats, with its meaning. The readers and the JSON Schema share these."""

FORMAT = 1

_COMMON = {
    "format": "The version of the file format: 1.",
    "name": "A name to show in reports.",
    "description": "A sentence or two to show in reports.",
}
GAME = {
    **_COMMON,
    "extends": "A game to start from: a path, relative to this file, or a bundled game.",
    "remove": "A list of the extended game's bets to leave out.",
    "dice": 'The dice, as in "dice: 3d6", or a list of them.',
    "rounds_per_hour": "The pace of the game, for costs per hour and sessions timed in hours.",
    "chip": "The smallest chip, 0.01 unless given. Winnings round down to it.",
    "limits": "The least and greatest stake on each bet.",
    "define": "Names for numbers, lists and expressions.",
    "table": "State that all bets share, such as the point.",
    "bets": 'The bets by name, each with "win" and "pays", or with "rules".',
    "order": "Makes this a go-first set: lowest_first or highest_first.",
    "player": 'The strategy and session that "run" plays.',
    "strategies": 'Strategies by name, for "study --strategy".',
}
DIE = {
    "sides": "The faces are 1 to this number.",
    "faces": "A list of whole numbers or words.",
    "weights": "How likely each face is: one number for each.",
    "count": "How many of this die there are.",
    "name": "A name for the die.",
}
LIMITS = {"min": "The least stake.", "max": 'The greatest stake, or "none".'}
TABLE = {
    "state": "Each variable's starting value.",
    "rules": "How a roll changes the state. The first rule that matches acts.",
}
_WHEN_SET = {
    "when": "A condition. A rule with none always matches.",
    "set": "New values for variables, all worked out from the old ones.",
}
TABLE_RULE = {**_WHEN_SET, "next_shooter": "True if this roll ends the shooter's turn."}
_FAMILY = {
    "for": "Makes a family: a list of values for each variable in the name.",
    "where": 'A condition that picks which combinations of "for" values to keep.',
    "except": "Members of the family to leave out, by name.",
    "by": 'The expression whose value picks from a mapping; else the "for" variable.',
}
_PAYS = 'What a win pays, such as "3 to 2", or a mapping from values to pays.'
BET = {
    **_FAMILY,
    "description": _COMMON["description"],
    "win": 'The condition on which the bet wins, such as "total == 7".',
    "lose": "The condition on which it loses. With none, it loses unless it wins or pushes.",
    "push": "The condition on which the stake is returned.",
    "pays": _PAYS,
    "state": "The starting value of each of the bet's own variables.",
    "rules": "A list of rules. The first that matches acts; with no match the bet stands.",
    "limits": "This bet's own least and greatest stake.",
    "multiple": "Stakes must be multiples of this amount.",
    "allowed": "When the bet may be made.",
    "working": "When rolls count for the bet. Otherwise it stands untouched.",
    "locked": "When the bet cannot be taken down or changed.",
    "stays_up": "True if the stake stays on the table after a win.",
    "several": "True if a new one may be made once the last has left its starting state.",
    "rides_on": "The bet that this one rides on, and whose state it reads.",
    "max_odds": "The greatest stake, as a multiple of the bet that this one rides on.",
    "commission": "A charge on the stake or on the win.",
    "claim": "The edge or chance of winning that the author expects, to be checked.",
}
BET_RULE = {
    **_WHEN_SET,
    "pays": _PAYS,
    "by": _FAMILY["by"],
    "push": "True to return the stake.",
    "lose": "True, or the share of the stake that is lost.",
}
COMMISSION = {
    "rate": "The share charged, such as 5%.",
    "of": "What it is a share of: stake or win.",
    "paid": "When it is paid: up_front or on_win.",
    "round": "Which way it is rounded: up (unless given), nearest or down.",
    "to": "The amount that it is rounded to, one chip unless given.",
    "min": "The least commission.",
}
CLAIM = {
    "edge": "The house edge per decision, such as 1/36 or 2.78%.",
    "p_win": "The chance of a win per decision, such as 105/216 or 48.6%.",
}
STRATEGY = {
    **_COMMON,
    "game": "The bundled game that this was written for, as a note.",
    "bets": 'The stake on each bet, as in "small: 10".',
    "counters": "The starting value of each of the strategy's own variables.",
    "after_roll": "Rules that set counters. Every rule that matches acts, in order.",
    "session": "The bankroll, and when to stop.",
}
WAGER = {
    **_FAMILY,
    "stake": 'An amount, "2x" the bet beneath, "5%" of the bankroll, "max", or an expression.',
    "when": "When to make or change the bet.",
    "take_down": "When to take the bet down, if it is not locked.",
    "system": "A betting system that moves the stake.",
    "per_shooter": "The most times that the bet is made for one shooter.",
    "if_short": "What a short rack does: skip, or bet_rest.",
}
COUNTER_RULE = _WHEN_SET
SYSTEM = {
    "ladder": 'A list of stakes, or of multiples of the base stake such as "2x".',
    "climb": "What moves up the ladder: win (unless given) or loss. The other returns to its foot.",
    "top": "What follows the top rung: stay (unless given) or restart.",
    "labouchere": "The starting line, in units of the base stake.",
    "paroli": "The number of wins in a row after which to start again.",
}
SESSION = {
    "bankroll": "The buy-in.",
    "rounds": 'The most rounds to play, or "unlimited".',
    "hours": "The most hours to play, at the game's rounds_per_hour.",
    "shooters": "The most shooters to play.",
    "win_goal": "Stop once this much is won.",
    "stop_loss": "Stop once this much is lost.",
    "rebuys": "How many more times a ruined player buys in.",
    "play_out": "False to count locked bets at face value at the end.",
}
SYSTEM_NAMES = (
    "flat",
    "martingale",
    "paroli",
    "dalembert",
    "fibonacci",
    "labouchere",
    "oscars_grind",
)
