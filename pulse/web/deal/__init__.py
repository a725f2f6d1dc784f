"""A deal's pages and forms. Its id may hold a slash, so all but the first take it as a parameter, under /deal/."""
