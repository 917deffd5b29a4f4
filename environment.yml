name: bundong
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - pip:
      - --prefer-binary
      - --constraint constraints.txt
      - --editable .[dev]
