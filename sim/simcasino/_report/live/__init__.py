"""What the live page shows, as plain data and HTML that can pass between processes.

felt        a game's bets, laid out with their pays, edges and legal stakes
answer      any result, in the order in which the page shows it
charts      a study's charts, as options for ECharts
playback    one session, a round at a time
"""
