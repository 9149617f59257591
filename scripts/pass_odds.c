/* The pace to aim for: one strategy, written by hand, with nothing general about it.

   Pass line 10 with odds of 20, from a bankroll of 500, for 400 rounds and the play-out. It rolls
   as simcasino does, a byte of PCG64 DXSM to a round, and keeps the same main statistics.

   Build: cc -O3 -march=native pass_odds.c -o pass_odds
   Run:   pass_odds SESSIONS, which prints the rounds, the ruins, the net, the drawdown and the handle. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINE = 10, ODDS = 20, BANKROLL = 500, ROUNDS = 400, KEPT_BYTES = 252 };
static const uint64_t MULTIPLIER = 0xda942042e4dd58b5;
static const int ODDS_WIN[11] = {[4] = 40, [5] = 30, [6] = 24, [8] = 24, [9] = 30, [10] = 40};

typedef struct { unsigned __int128 state; uint64_t bytes; int unused; } Dice;
typedef struct { long rounds, ruins, net, drawdown, handle; } Sums;

static unsigned char totals[KEPT_BYTES];

static inline int roll(Dice *dice) {
  unsigned byte;
  do {
    if (dice->unused == 0) {
      uint64_t word = dice->state >> 64;
      word = (word ^ word >> 32) * MULTIPLIER;
      dice->bytes = (word ^ word >> 48) * ((uint64_t)dice->state | 1);
      dice->state = dice->state * MULTIPLIER + 1;
      dice->unused = 8;
    }
    byte = dice->bytes & 0xff;
    dice->bytes >>= 8;
    dice->unused -= 1;
  } while (byte >= KEPT_BYTES);
  return totals[byte];
}

/* One decision at a time, since the bankroll moves only then. */
static inline void play_session(Dice *dice, Sums *sums) {
  long bankroll = BANKROLL, peak = BANKROLL, drawdown = 0, round = 0;
  while (round < ROUNDS && bankroll >= LINE) {
    int point = roll(dice), odds = 0;
    round += 1;
    if (point == 7 || point == 11) {
      bankroll += LINE;
    } else if (point <= 3 || point == 12) {
      bankroll -= LINE;
    } else {
      int total;
      odds = bankroll >= LINE + ODDS ? ODDS : 0;
      do {
        total = roll(dice);
        round += 1;
      } while (total != point && total != 7);
      if (round > ROUNDS) odds = 0; /* they came down when the session ended */
      bankroll += total == 7 ? -LINE - odds : LINE + (odds ? ODDS_WIN[point] : 0);
    }
    sums->handle += LINE + odds;
    if (bankroll > peak) peak = bankroll;
    if (peak - bankroll > drawdown) drawdown = peak - bankroll;
  }
  sums->rounds += round;
  sums->ruins += bankroll < LINE;
  sums->net += bankroll - BANKROLL;
  sums->drawdown += drawdown;
}

int main(int count, char **arguments) {
  Dice dice = {.state = 2026};
  Sums sums = {0};
  for (int byte = 0; byte < KEPT_BYTES; byte++) totals[byte] = 2 + byte / 42 + byte / 7 % 6;
  for (long left = count > 1 ? atol(arguments[1]) : 0; left > 0; left--) play_session(&dice, &sums);
  printf("%ld %ld %ld %ld %ld\n", sums.rounds, sums.ruins, sums.net, sums.drawdown, sums.handle);
}
