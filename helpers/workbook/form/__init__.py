"""The form with which a coach makes a rotation card in JupyterLab.

It only gathers the parameters of the card's notebook. `printed_card` plans and prints them.

card_form     the whole form: what its buttons do, and when a card goes out of date
roster_input  a roster that is uploaded, pasted or invented
rule_inputs   the coach's own rules
scoreboard    the game so far, for a re-plan
card_view     a card, its download, and what its limits cost
controls      the inputs that these are built from
markup        HTML in which users' text stays text
"""
