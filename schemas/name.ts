// Apart from `Name`, so that commands which only list datasets need not load zod.
export const NAME_PATTERN = /^(?!.*\.\.)(?!.*\.lock$)[A-Za-z0-9](?:[\w.-]{0,78}[\w-])?$/;
export const NAME_RULE =
  "must be up to 80 letters, digits, '-', '_' or '.', and start with a letter or digit";
