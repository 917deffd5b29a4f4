overlap.title: ["Shared passages: {name}", "겹치는 대목: {name}"]
overlap.text:
  - This is evidence, and a person decides. Resubmission, co-writing and adapting a public-domain work are all normal.
  - 판단은 사람이 합니다. 재응모, 공동 집필, 저작권이 만료된 작품의 각색은 모두 흔한 일입니다.
overlap.none: [No passage of 50 letters or more is shared., 50자 이상 겹치는 대목이 없습니다.]
overlap.too_short: [The text is too short to compare., 비교하기에는 글이 너무 짧습니다.]
overlap.discounted: ["{share:.0%} of this script is text that many scripts share, and was discounted.", "여러 대본에 공통으로 들어 있는 글({share:.0%})은 제외했습니다."]
overlap.same_author: [The same author's work, 같은 작가의 작품]
overlap.figures:
  - "Shared passages: {count}. {a_in_b:.1%} of the left is in the right, and {b_in_a:.1%} of the right in the left. Word 5-gram Jaccard: {jaccard:.3f}."
  - "겹치는 대목 {count}곳. 왼쪽의 {a_in_b:.1%}가 오른쪽에, 오른쪽의 {b_in_a:.1%}가 왼쪽에 들어 있습니다. 5어절 자카드 유사도는 {jaccard:.3f}입니다."
overlap.lines: ["Lines {first}–{last}", "{first}~{last}번째 줄"]

similar.heading: [Similar works, 비슷한 작품]
similar.off: ["This layer is off: no embedding model is set.", 임베딩 모델을 설정하지 않아 이 단계는 꺼져 있습니다.]
similar.text: [Every script has nearest works. Nearness in subject is no fault., 어떤 대본에든 가장 가까운 작품은 있습니다. 소재가 비슷한 것은 흠이 아닙니다.]
similar.unembedded: ["{count} work(s) have no vectors of this model and were not compared.", "이 모델의 벡터가 없는 {count}편은 비교하지 못했습니다."]
overlap.further: ["It also shares passages with {count} more, among them {names}.", "그 밖에 {count}편과도 겹칩니다({names} 등)."]
overlap.order.archive: [In the archive, 보관된 작품]
overlap.order.earlier: [It arrived before this one, 이 대본보다 먼저 접수]
overlap.order.same: [It arrived together with this one, 이 대본과 함께 접수]
overlap.order.later: [It arrived after this one, 이 대본보다 나중에 접수]
