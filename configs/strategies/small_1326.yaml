format: 1
name: Small on 1-3-2-6
description: Small on the 1-3-2-6 ladder, with a chip on any triple after three losses in a row.
game: sicbo
bets:
  small: {stake: 10, system: 1-3-2-6}
  any_triple: {stake: 1, when: losses == 3}
counters: {losses: 0}
after_roll:
  - when: lost(small)
    set:
      losses: min(losses + 1, 3)
  - when: won(small)
    set: {losses: 0}
session: {bankroll: 500}
