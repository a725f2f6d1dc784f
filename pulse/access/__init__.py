"""Who is asking, and what they may read and write, for the pages and the API alike."""
