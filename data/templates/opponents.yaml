# A card for each opponent, in one run:
#   sixthman run your_team -f data/templates/opponents.yaml -p roster team.xlsx
# The opponents are invented. Shares need not add up to 100.
opponents:
  Northside: {full_court: 60, man_to_man: 40}
  Harbour: {half_court: 20, zone: 80}
  St Anne's: {full_court: 10, half_court: 30, man_to_man: 50, zone: 10}
