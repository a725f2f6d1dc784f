"""Larkspur, an invented company that sells scheduling software to field-service firms."""
