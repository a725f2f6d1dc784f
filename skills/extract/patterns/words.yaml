# Regular expressions for what the heads cannot learn from a few hundred calls. After a change to any file of this
# folder, change `version` and run `make train`.
#
# A pattern is matched at word boundaries against one sentence in plain form: lower case, contractions spelt out
# ("can not", "we are", "we would"), fillers dropped, numbers in digits. In a pattern,
#   <name>  stands for an entry of `words`,
#   " ~ "   for up to four words, and " ~~ " for up to twelve.
# A list of patterns means any of them.
version: cues-3

words:
  negation: [not, no, never, nobody, none, nothing, without, hardly, neither, nor]
  number: ['\d[\d,.]{0,12}[km]?', 'a (?:couple|dozen|few)(?: of)?(?: hundred| thousand| million| dozen)?']
  month: ['january|february|march|april|may|june|july|august|september|october|november|december']
  lead_in:
    - '(?:(?:so|and|but|well|okay|ok|oh|yeah|yes|yep|right|sure|honestly|actually|i mean|look|great|good|got it|now|then|alright|all right),? ){0,5}'
