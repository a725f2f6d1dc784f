# The price list. A quote keeps the prices that were in force when it was made, so an edit here changes no old quote.
#
# currency: USD
# term_months: 12       # What a quote takes unless it says otherwise.
# payment_days: 30
# products:
#   seats: {name: Planner seat, price: 40, billing: month}    # billing is once, month or year.
#   support: {name: Premium support, price: 6000, billing: year, other_currencies: {EUR: 5500}}
#   setup: {name: Set-up and training, price: 2500}
