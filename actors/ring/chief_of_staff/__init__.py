"""The chief of staff: broad and shallow."""
