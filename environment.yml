name: bundong
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
