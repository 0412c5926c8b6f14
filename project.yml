title: spacy_ja_pas
description: >
  Trains ja_pas_context and ja_reorder_comma on KWDLC and the Wikipedia Annotated Corpus.
  Set a variable like this, with the dot: spacy project run train . --vars.archives FOLDER

vars:
  # Holds KWDLC.tar.gz and WikipediaAnnotatedCorpus.tar.gz; one that is missing is downloaded into it.
  archives: assets
  # A folder of your own *.knp files: `train` adds them to the public corpora, `finetune` trains on them alone.
  knp: ""
  # For `adapt`: a folder of well-written prose, and the pipeline that parses it and from which training starts.
  prose: ""
  teacher: bundled
  corpus: corpus
  output: training
  metrics: metrics
  split: dev
  gpu_id: -1
  # A Hugging Face encoder for `train` to put in front of the BiLSTM, such as FacebookAI/xlm-roberta-base.
  encoder: ""
  pas_steps: 8000
  reorder_steps: 3500
  adapt_steps: 12000
  finetune_steps: 500
  finetune_rate: 0.0003

workflows:
  train: [fetch, convert, fit-pas, fit-reorder, evaluate]
  train-pas: [fetch, convert, fit-pas, evaluate]
  train-reorder: [fetch, convert, fit-reorder, evaluate]
  adapt: [fetch, convert, label-prose, fit-prose, evaluate]
  finetune: [convert-own, fit-own]
  smoke: [convert-sample, fit-sample]

# No command lists outputs: each finds for itself what is left to do, so running it again resumes it.
commands:
  - name: fetch
    help: Download the corpora that are not in the archives folder
    script:
      - python -m spacy_ja_pas.training fetch '${vars.archives}'

  - name: convert
    help: Convert the corpora, and any KNP files of your own, to DocBins
    script:
      - python -m spacy_ja_pas.training convert '${vars.archives}' '${vars.corpus}' --knp '${vars.knp}'

  - name: fit-pas
    help: Train ja_pas_context from scratch
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/pas.cfg '${vars.output}/pas' --gpu-id ${vars.gpu_id}
        --paths.corpus '${vars.corpus}' --training.max_steps ${vars.pas_steps} --encoder '${vars.encoder}'
      - python -m spacy_ja_pas.training assemble '${vars.output}'

  - name: fit-reorder
    help: Train ja_reorder_comma from scratch
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/reorder.cfg '${vars.output}/reorder' --gpu-id ${vars.gpu_id}
        --paths.corpus '${vars.corpus}' --training.max_steps ${vars.reorder_steps} --encoder '${vars.encoder}'
      - python -m spacy_ja_pas.training assemble '${vars.output}'

  - name: label-prose
    help: Parse a folder of prose with the teacher
    script:
      - python -m spacy_ja_pas.training label '${vars.prose}' '${vars.teacher}' '${vars.corpus}/prose'

  - name: fit-prose
    help: Go on training ja_reorder_comma on the parsed prose and the corpora together
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/reorder.cfg '${vars.output}/adapted' --gpu-id ${vars.gpu_id}
        --paths.corpus '${vars.corpus}' --paths.prose '${vars.corpus}/prose' --training.max_steps ${vars.adapt_steps}
        --training.dropout 0.1 --training.optimizer.learn_rate.initial_rate 0.0012 --training.eval_frequency 1000
        --initialize.components.ja_reorder_comma.weights '${vars.teacher}'
      - python -m spacy_ja_pas.training assemble '${vars.output}'

  - name: evaluate
    help: Score the trained pipeline, or the bundled weights if nothing has been trained
    script:
      - python -m spacy_ja_pas.training assemble '${vars.output}'
      - >-
        python -m spacy_ja_pas.training evaluate '${vars.output}/pipeline' '${vars.corpus}' ${vars.split}
        '${vars.metrics}/${vars.split}.json'

  - name: bundle
    help: Make the trained weights the package's own
    script:
      - python -m spacy_ja_pas.training bundle '${vars.output}/pipeline'

  - name: convert-own
    help: Convert your KNP files, holding out every tenth document
    script:
      - python -m spacy_ja_pas.training convert-own '${vars.knp}' '${vars.corpus}/own'

  - name: fit-own
    help: Fine-tune both components from the bundled weights
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/pas.cfg '${vars.output}/own/pas' --gpu-id ${vars.gpu_id}
        --paths.corpus '${vars.corpus}/own' --training.max_steps ${vars.finetune_steps}
        --training.optimizer.learn_rate.initial_rate ${vars.finetune_rate}
        --initialize.components.ja_pas_context.weights bundled
      - >-
        python -m spacy_ja_pas.training fit configs/reorder.cfg '${vars.output}/own/reorder' --gpu-id ${vars.gpu_id}
        --paths.corpus '${vars.corpus}/own' --training.max_steps ${vars.finetune_steps}
        --training.optimizer.learn_rate.initial_rate ${vars.finetune_rate}
        --initialize.components.ja_reorder_comma.weights bundled
      - python -m spacy_ja_pas.training assemble '${vars.output}/own'

  - name: convert-sample
    help: Convert the model-labelled sample in assets/
    script:
      - python -m spacy_ja_pas.training convert-own assets/sample '${vars.corpus}/smoke'

  - name: fit-sample
    help: Train and score both components briefly on the sample
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/pas.cfg '${vars.output}/smoke/pas'
        --paths.corpus '${vars.corpus}/smoke' --training.max_steps 60 --training.optimizer.learn_rate.warmup_steps 10
      - >-
        python -m spacy_ja_pas.training fit configs/reorder.cfg '${vars.output}/smoke/reorder'
        --paths.corpus '${vars.corpus}/smoke' --training.max_steps 60 --training.optimizer.learn_rate.warmup_steps 10
      - python -m spacy_ja_pas.training assemble '${vars.output}/smoke'
      - >-
        python -m spacy_ja_pas.training evaluate '${vars.output}/smoke/pipeline' '${vars.corpus}/smoke' dev
        '${vars.metrics}/smoke.json'
