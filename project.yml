title: spacy_ja_pas
description: >
  Trains ja_pas_context and ja_reorder_comma on KWDLC and the Wikipedia Annotated Corpus.
  Set a variable like this, with the dot: spacy project run train . --vars.archives FOLDER

vars:
  # Holds KWDLC.tar.gz and WikipediaAnnotatedCorpus.tar.gz; one that is missing is downloaded into it.
  archives: assets
  # A folder of your own *.knp files: `train` adds them to the public corpora, `finetune` trains on them alone.
  knp: ""
  # The folder of the NAIST Text Corpus 1.5, or of the Kyoto Text Corpus, to use in place of the public corpora.
  ntc: ""
  kyoto: ""
  # A folder of well-written prose, for `adapt`, `teachers` and `distil`.
  prose: ""
  # For `adapt`: the pipeline that parses the prose and from which training starts.
  teacher: bundled
  # For `teachers` and `distil`: the pipeline from which the students start.
  student: bundled
  corpus: corpus
  output: training
  metrics: metrics
  split: dev
  gpu_id: -1
  # A Hugging Face encoder. `train` puts it in front of the BiLSTM; elsewhere it replaces the config's own.
  encoder: ""
  pas_steps: 8000
  reorder_steps: 3500
  adapt_steps: 12000
  finetune_steps: 500
  finetune_rate: 0.0003
  pas_teacher_steps: 2100
  reorder_teacher_steps: 700
  lesson_characters: 2600000
  pas_student_steps: 7500
  reorder_student_steps: 5000
  gold_steps: 200
  # For `papers`. With 0, steps follow the papers' own stopping rules, and every sentence is scored.
  paper_rates: 0.0001,0.00005,0.00002
  paper_seeds: 3
  paper_pas_steps: 0
  paper_reorder_rate: 0.00001
  paper_reorder_steps: 0
  paper_frozen_layers: 0
  paper_mixed_precision: 0
  paper_sentences: 0
  paper_jobs: 1

workflows:
  train: [fetch, convert, fit-pas, fit-reorder, evaluate]
  train-pas: [fetch, convert, fit-pas, evaluate]
  train-reorder: [fetch, convert, fit-reorder, evaluate]
  adapt: [fetch, convert, label-prose, fit-prose, evaluate]
  teachers: [fetch, convert, fit-pas-teacher, teach, fit-reorder-teacher, evaluate-teachers]
  distil: [fetch, convert, fit-pas-teacher, teach, fit-pas-student, fit-reorder-student, evaluate]
  papers: [fetch, convert, fit-papers, tabulate-papers]
  finetune: [convert-own, fit-own]
  smoke: [convert-sample, fit-sample]

# No command lists outputs: each finds for itself what is left to do, so running it again resumes it.
commands:
  - name: fetch
    help: Download the corpora that are not in the archives folder
    script:
      - python -m spacy_ja_pas.training fetch '${vars.archives}' --ntc '${vars.ntc}' --kyoto '${vars.kyoto}'

  - name: convert
    help: Convert the corpora, and any KNP files of your own, to DocBins
    script:
      - >-
        python -m spacy_ja_pas.training convert '${vars.archives}' '${vars.corpus}' --knp '${vars.knp}'
        --ntc '${vars.ntc}' --kyoto '${vars.kyoto}'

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

  - name: fit-pas-teacher
    help: Train ja_pas_context on a transformer
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/pas_teacher.cfg '${vars.output}/teacher/pas'
        --gpu-id ${vars.gpu_id} --encoder '${vars.encoder}' --paths.corpus '${vars.corpus}'
        --training.max_steps ${vars.pas_teacher_steps}

  - name: teach
    help: Have that teacher label the prose and the training text
    script:
      - >-
        python -m spacy_ja_pas.training teach '${vars.prose}' '${vars.corpus}' '${vars.output}/teacher/pas/model'
        '${vars.student}' ${vars.lesson_characters} --gpu-id ${vars.gpu_id}

  - name: fit-reorder-teacher
    help: Train ja_reorder_comma on that teacher's transformer
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/reorder_teacher.cfg '${vars.output}/teacher/reorder'
        --gpu-id ${vars.gpu_id} --encoder '${vars.encoder}' --paths.corpus '${vars.corpus}'
        --paths.pas_teacher '${vars.output}/teacher/pas/model' --paths.student '${vars.student}'
        --training.max_steps ${vars.reorder_teacher_steps}

  - name: evaluate-teachers
    help: Score the teachers
    script:
      - python -m spacy_ja_pas.training assemble '${vars.output}/teacher'
      - >-
        python -m spacy_ja_pas.training evaluate '${vars.output}/teacher/pipeline' '${vars.corpus}' ${vars.split}
        '${vars.metrics}/teacher-${vars.split}.json'

  - name: fit-pas-student
    help: Go on training ja_pas_context on the teacher's lessons and the corpora together
    script:
      - >-
        python -m spacy_ja_pas.training fit configs/pas.cfg '${vars.output}/distilled/pas' --gpu-id ${vars.gpu_id}
        --paths.corpus '${vars.corpus}' --paths.lessons '${vars.corpus}/lessons'
        --training.max_steps ${vars.pas_student_steps} --training.dropout 0.12 --training.eval_frequency 1500
        --training.optimizer.learn_rate.initial_rate 0.0015
        --initialize.components.ja_pas_context.weights '${vars.student}'

  - name: fit-reorder-student
    help: Go on training ja_reorder_comma on the teacher's trees, its own and the corpora, then on the corpora
    script:
      - python -m spacy_ja_pas.training label '${vars.prose}' '${vars.student}' '${vars.corpus}/prose'
      - >-
        python -m spacy_ja_pas.training fit configs/reorder.cfg '${vars.output}/distilled/reorder'
        --gpu-id ${vars.gpu_id} --paths.corpus '${vars.corpus}' --paths.prose '${vars.corpus}/prose'
        --paths.trees '${vars.corpus}/trees' --corpora.train.prose_ratio 1.5 --corpora.train.trees_ratio 1.5
        --training.max_steps ${vars.reorder_student_steps} --training.dropout 0.1 --training.eval_frequency 1000
        --training.optimizer.learn_rate.initial_rate 0.0008
        --initialize.components.ja_reorder_comma.weights '${vars.student}'
      - >-
        python -m spacy_ja_pas.training fit configs/reorder.cfg '${vars.output}/distilled/reorder-gold'
        --gpu-id ${vars.gpu_id} --paths.corpus '${vars.corpus}' --training.max_steps ${vars.gold_steps}
        --training.dropout 0.1 --training.optimizer.learn_rate.initial_rate 0.0002
        --training.optimizer.learn_rate.warmup_steps 20
        --initialize.components.ja_reorder_comma.weights '${vars.output}/distilled/reorder/model'

  - name: fit-papers
    help: Train the first paper's grid and the second paper's model
    script:
      - >-
        python -m spacy_ja_pas.training fit-papers configs '${vars.corpus}' '${vars.output}/papers'
        ${vars.paper_rates} ${vars.paper_seeds} ${vars.paper_pas_steps} ${vars.paper_reorder_rate}
        ${vars.paper_reorder_steps} ${vars.paper_frozen_layers} ${vars.paper_mixed_precision} ${vars.paper_jobs}
        --encoder '${vars.encoder}' --gpu-id ${vars.gpu_id}

  - name: tabulate-papers
    help: Score those models and the bundled ones in the papers' settings
    script:
      - >-
        python -m spacy_ja_pas.training tabulate-papers '${vars.corpus}' '${vars.output}/papers' ${vars.split}
        ${vars.paper_sentences} '${vars.metrics}/papers-${vars.split}.md'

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
