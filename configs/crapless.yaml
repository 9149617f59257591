# Crapless craps: every total but 7 becomes a point, and there are no don't bets.
format: 1
name: Crapless craps
extends: craps.yaml
remove: [dont_pass, dont_come, dont_pass_odds, dont_come_odds]
define:
  points: [2..6, 8..12]
  naturals: [7]
player:
  bets: {pass: 10, pass_odds: 1x}
  session: {bankroll: 500, hours: 4}
