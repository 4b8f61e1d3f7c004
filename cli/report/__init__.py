"""The report of `specbound analyze`: tables, figures and the page that holds them."""
