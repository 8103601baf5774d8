Ilsabet Varrow was a Carvian opera singer, teacher and opponent of military rule.
Trained at the Lindenau Conservatory, she was admired for her warm voice and clear words, and performed in 30 countries before retiring in 1976.
She gave part of her concert fees to prisoners' families, set up music schools in mining towns and persuaded parliament to grant pensions to 20,000 miners.
She died childless in 1999.
Her nephew Casimir contested a late will that made secretary Jonah Prewitt her main heir.
The fortune included royalties and 60 unreleased tapes.
After a widely followed trial, the court ruled that she had been too ill to understand the document.
The Varrow Foundation received about $22 million and must be audited yearly, while Prewitt accepted a pension.
