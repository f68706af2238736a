# The scripts are joined into one. Each names what it takes from the others, and what it gives.
root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2019}
rules:
  eqeqeq: error
  indent: [error, 4]
  max-len: [error, 100]
  no-eval: error
  no-shadow: error
  no-var: error
  prefer-const: error
  semi: error
  # Text from a log must never be parsed as markup.
  no-restricted-properties:
    - error
    - {property: innerHTML}
    - {property: outerHTML}
    - {property: insertAdjacentHTML}
    - {object: document, property: write}
