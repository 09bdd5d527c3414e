- id: a
  type: book
  title: Silt
  categories: [mud, clay]
  keyword: [wet]
  ISBN: [9783161484100]
  number-of-pages: 12
  custom: {shelf: 3}
  <<: {volume: 2}
