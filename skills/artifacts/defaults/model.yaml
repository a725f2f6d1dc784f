# The model that writes artifacts. The key comes from ANTHROPIC_API_KEY, and the budgets are in roles/.
model: claude-sonnet-5-6

# Budgets are counted at these prices, so change them with the model.
usd_per_million: {input: 2, output: 10}

# How hard it thinks. Take this out for a model that has no such setting.
effort: low

# Thinking counts towards it. A call is made only if the budget could pay for all of it.
max_tokens: 8000

timeout_s: 120
