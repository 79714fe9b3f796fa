from numpy import *

def standardize(X):
    mu=mean(X,axis=0)
    sg=std(X,axis=0)
    Z=empty(shape(X))
    Z[:]=(X-mu)/sg
    return Z,mu,sg

def add_bias(X):
    r,c=shape(X)
    B=ones((r,c+1))
    B[:,1:]=X
    return B

def predict(X,theta):
    return dot(X,theta)

def cost(X,y,theta):
    buf=empty(len(y))
    subtract(predict(X,theta),y,out=buf)
    return sum(square(buf))/len(y)

def gradient(X,y,theta):
    g=zeros(len(theta))
    e=predict(X,theta)-y
    for j in arange(len(theta)):
        g[j]=2*mean(e*X[:,j])
    return g

def gradient_descent(X,y,theta,alpha,iterations):
    th=empty(len(theta))
    th[:]=theta
    hist=zeros(iterations)
    for k in range(iterations):
        hist[k]=cost(X,y,th)
        th[:]=th-alpha*gradient(X,y,th)
    return th,hist

def r2_score(y,y_pred):
    return corrcoef(y,y_pred)[0][1]

def fit_and_evaluate(X,y,alpha,iterations):
    Z,mu,sg=standardize(X)
    B=add_bias(Z)
    th,hist=gradient_descent(B,y,zeros(shape(B)[1]),alpha,iterations)
    p=predict(B,th)
    return th,mean(square(p-y)),r2_score(y,p)
