-- Set while an `index()` is calling the language model, and changed as a sign that it is alive.
ALTER TABLE accounts ADD COLUMN lease TEXT;
