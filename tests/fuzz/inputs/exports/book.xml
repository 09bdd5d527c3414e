<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>31000002</PMID><Book><BookTitle>Fibres</BookTitle>
<PubDate><Year>2019</Year></PubDate></Book><ArticleTitle>Wool&nbsp;at <mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML">
<mml:mfrac><mml:msubsup><mml:mi>a</mml:mi><mml:mn>1</mml:mn><mml:mn>2</mml:mn></mml:msubsup><mml:mroot><mml:mi>x</mml:mi><mml:mn>3</mml:mn></mml:mroot></mml:mfrac>
<mml:mfenced open="["><mml:mtable><mml:mtr><mml:mtd><mml:mo>+</mml:mo></mml:mtd></mml:mtr></mml:mtable></mml:mfenced>
<mml:mmultiscripts><mml:mi>C</mml:mi><mml:mprescripts/><mml:none/><mml:mn>14</mml:mn></mml:mmultiscripts></mml:math></ArticleTitle>
</BookDocument></PubmedBookArticle></PubmedArticleSet>
