- id: docnotes
  name: docnotes check
  description: Check the footnotes and endnotes of Word documents
  entry: docnotes check
  language: python
  files: '(?i)\.do[ct][xm]$'
  require_serial: true
