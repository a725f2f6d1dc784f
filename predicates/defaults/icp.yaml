# The ideal customer profile. A company that passes every test fits, one that fails any does not, and otherwise the
# rep is asked. A test that is left out is not made, so with none at all the rep is always asked.
#
# industries: [software, logistics]    # Each word has to be in the CRM's name for it, such as COMPUTER_SOFTWARE.
# not_industries: [government]
# countries: [US, Canada, United Kingdom]
# not_domains: [rival.example]
# employees: {min: 50, max: 5000}
# revenue: {min: 10000000}             # A year's, in the CRM's own currency.
# hypothesis: Cut the hours spent on planning by a third    # The impact to expect at a company that fits.
