- id: ja-pas-check
  name: ja-pas (Japanese word order and commas)
  entry: ja-pas refine --check
  language: python
  files: (?i)\.(md|markdown|mdown|mkd|mdx|qmd|rmd|txt|text)$
  # One process, so that the model loads once.
  require_serial: true
- id: ja-pas-fix
  name: ja-pas (fix Japanese word order and commas)
  entry: ja-pas refine --fix
  language: python
  files: (?i)\.(md|markdown|mdown|mkd|mdx|qmd|rmd|txt|text)$
  require_serial: true
